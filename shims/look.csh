# Describes all that the selection depends on, with builtins alone. tcsh cannot read a file
# without starting a process, so it goes by each file's time, size and inode.
set _cudaenv_now = $cwd:q'|'$PATH:q
if ( $?CUDAENV_VERSION ) then
  set _cudaenv_now = $_cudaenv_now:q'|'$CUDAENV_VERSION:q
endif
foreach _cudaenv_file ( $_cudaenv_watch:q )
  @ _cudaenv_mark = ( -M $_cudaenv_file:q ) * 65536 + ( -Z $_cudaenv_file:q ) + ( -I $_cudaenv_file:q )
  set _cudaenv_now = $_cudaenv_now:q'|'$_cudaenv_mark
end
