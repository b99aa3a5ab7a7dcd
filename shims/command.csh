# The `cudaenv` command of tcsh. argv[1] is a placeholder.
set _cudaenv_arguments = ( $argv[2-]:q )
set _cudaenv_word = ''
foreach _cudaenv_word ( $_cudaenv_arguments:q )
  if ( 'x'$_cudaenv_word:q !~ x-* ) break
end

switch ( 'x'$_cudaenv_word:q )
  case xuse:
  case xshell:
  case xlocal:
  case xglobal:
    set _cudaenv_code = "`_cudaenv_emit`"
    set _cudaenv_status = $status
    eval $_cudaenv_code:q
    breaksw
  default:
    $_cudaenv_program:q $_cudaenv_arguments:q
    set _cudaenv_status = $status
    _cudaenv_hook
    breaksw
endsw
set status = $_cudaenv_status
