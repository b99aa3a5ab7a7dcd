# The `cudaenv` command of tcsh. argv[1] is a placeholder.

# :q drops empty words, so the arguments are code for eval. It holds only the words' numbers, and
# none of their text.
set _cudaenv_arguments = ()
@ _cudaenv_at = 2
while ( $_cudaenv_at <= $#argv )
  set _cudaenv_arguments = ( $_cudaenv_arguments:q '""$argv['$_cudaenv_at']:q' )
  @ _cudaenv_at++
end

set _cudaenv_word = ''
foreach _cudaenv_word ( $argv[2-]:q )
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
    eval '$_cudaenv_program:q' $_cudaenv_arguments:q
    set _cudaenv_status = $status
    _cudaenv_hook
    breaksw
endsw
set status = $_cudaenv_status
