function _cudaenv_complete
    set -l program $_cudaenv_program cudaenv
    set -l before (commandline -opc)
    set -l begun (commandline -ct)
    set -l offers (command $program[1] complete -- $before[2..] "$begun" 2>/dev/null)
    string join -- \n $offers
    set -q offers[1]; or __fish_complete_path "$begun"
end
complete -c cudaenv -e
complete -c cudaenv -f -a '(_cudaenv_complete)'
