# Runs before each prompt and after each change of folder.
source $_cudaenv_scripts:q/look.csh
if ( 'x'$_cudaenv_now:q != 'x'$_cudaenv_seen:q ) then
  set _cudaenv_seen = $_cudaenv_now:q
  set _cudaenv_arguments = ( hook '$_cudaenv_said:q' )
  set _cudaenv_code = "`_cudaenv_emit`"
  eval $_cudaenv_code:q
  rehash
endif
