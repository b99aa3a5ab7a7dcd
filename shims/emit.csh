# Runs in a subshell, and prints the code that brings the shell up to date.
if ( $?_OLD_VIRTUAL_PATH ) then
  setenv _OLD_VIRTUAL_PATH $_OLD_VIRTUAL_PATH:q
endif
eval 'exec $_cudaenv_program:q --shell-code tcsh' $_cudaenv_arguments:q
