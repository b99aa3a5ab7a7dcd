function _cudaenv_complete
    set -l program $_cudaenv_program cudaenv
    set -l before (commandline -opc)
    set -l begun (commandline -ct)
    set -g _cudaenv_offers (command $program[1] complete -- $before[2..] "$begun" 2>/dev/null)
    set -q _cudaenv_offers[1]
end
complete -c cudaenv -e
# Where cudaenv offers nothing, fish offers files.
complete -c cudaenv -f -n _cudaenv_complete -a '$_cudaenv_offers'
