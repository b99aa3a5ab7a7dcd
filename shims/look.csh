# Describes all that the selection depends on, with builtins alone. tcsh cannot read a file
# without starting a process, so it goes by each file's time, size and inode.
set _cudaenv_now = $cwd:q
foreach _cudaenv_name ( $_cudaenv_selectors )
  eval 'set _cudaenv_mark = $?'$_cudaenv_name
  if ( $_cudaenv_mark ) eval 'set _cudaenv_mark = $'$_cudaenv_name':q'
  set _cudaenv_now = $_cudaenv_now:q'|'$_cudaenv_mark:q
end
foreach _cudaenv_file ( $_cudaenv_watch:q )
  @ _cudaenv_mark = ( -M $_cudaenv_file:q ) * 65536 + ( -Z $_cudaenv_file:q ) + ( -I $_cudaenv_file:q )
  set _cudaenv_now = $_cudaenv_now:q'|'$_cudaenv_mark
end
