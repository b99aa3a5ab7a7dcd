# Describes all that the selection depends on, with builtins alone.
function _cudaenv_look
    set -l names $_cudaenv_folders*
    set -g _cudaenv_now "$PWD|@SELECTORS@|$names"
    for file in $_cudaenv_files
        if test -f $file -a -r $file
            read -lz -n 65536 text <$file
            # read stops at a zero byte, which in UTF-16 comes with the first letter.
            if string match -qr '^.{0,3}$' -- "$text"
                while test (string length -- "$text") -lt 4096; and read -lz -n 4096 piece
                    set text "$text $piece"
                end <$file
            end
            set _cudaenv_now "$_cudaenv_now|$file|$text"
        end
    end
end

function _cudaenv_apply
    $_cudaenv_program --shell-code fish $argv | source
    return $pipestatus[1]
end

function _cudaenv_hook --on-event fish_prompt --on-variable PWD
    _cudaenv_look
    if test "$_cudaenv_now" != "$_cudaenv_seen"
        _cudaenv_apply hook "$_cudaenv_said"; or _cudaenv_settle
    end
    return 0
end

# The code that cudaenv prints calls this once the shell is up to date.
function _cudaenv_settle
    set -g _cudaenv_folders (string match -- '*/' $_cudaenv_watch '')
    set -g _cudaenv_files (string match -v -- '*/' $_cudaenv_watch /)
    _cudaenv_look
    set -g _cudaenv_seen $_cudaenv_now
    return 0
end

# Tools that snapshot a shell may drop its variables, and functions whose names begin with _.
function cudaenv
    if not set -q _cudaenv_program; or not functions -q _cudaenv_hook
        @PROGRAM@ init fish | source
    end
    set -l words (string match -v -- '-*' $argv '')
    if contains -- "$words[1]" use shell local global
        _cudaenv_apply $argv
    else
        $_cudaenv_program $argv; and _cudaenv_hook
    end
end
