# Describes all that the selection depends on, and starts no process.
function global:_cudaenv_look {
  Set-StrictMode -Off
  $now = "$PWD|@SELECTORS@"
  foreach ($file in $global:_cudaenv_watch) {
    $item = [IO.FileInfo]::new($file)
    if ($item.Exists) {
      if ($item.LinkTarget) { try { $item = $item.ResolveLinkTarget($true) } catch { continue } }
      $now += "|$file|$($item.Length)|$($item.LastWriteTimeUtc.Ticks)"
    } elseif ([IO.Directory]::Exists($file)) {
      $now += "|$file|$([IO.Directory]::GetLastWriteTimeUtc($file).Ticks)"
    }
  }
  $now
}

function global:_cudaenv_apply([string[]] $words) {
  $code = & $global:_cudaenv_program --shell-code powershell @words
  if ($LASTEXITCODE -eq 0) { Invoke-Expression "$($code -join "`n");" }
}

function global:_cudaenv_hook {
  Set-StrictMode -Off
  $ErrorActionPreference = 'Continue'
  $PSNativeCommandUseErrorActionPreference = $false
  if ((_cudaenv_look) -cne $global:_cudaenv_seen) {
    $status = $global:LASTEXITCODE
    _cudaenv_apply hook, "$global:_cudaenv_said"
    if ($LASTEXITCODE -ne 0) { _cudaenv_settle }
    $global:LASTEXITCODE = $status
  }
}

# The code that cudaenv prints calls this once the shell is up to date.
function global:_cudaenv_settle { $global:_cudaenv_seen = _cudaenv_look }

# A function could not fail, as `cudaenv use 13 && nvcc` needs it to. A script can.
if ((Get-ExecutionPolicy) -in 'Restricted', 'AllSigned') {
  Write-Warning '`cudaenv use` needs scripts: run `Set-ExecutionPolicy -Scope CurrentUser RemoteSigned`'
} else {
  Set-Alias -Scope Global cudaenv (Join-Path @SCRIPTS@ command.ps1)
}

if ("$function:prompt" -notmatch '_cudaenv_hook') {
  & {
    $earlier = $function:prompt
    $function:global:prompt = {
      $succeeded = $?
      _cudaenv_hook
      # The earlier prompt may show whether the last command has failed.
      if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
      & $earlier
    }.GetNewClosure()
  }
}

# So that `cd project; nvcc` is right. Windows PowerShell has no such event, and waits for the prompt.
if ($PSVersionTable.PSVersion.Major -ge 7 -and -not (Test-Path variable:global:_cudaenv_on_cd)) {
  $global:_cudaenv_on_cd = [EventHandler[Management.Automation.LocationChangedEventArgs]] { _cudaenv_hook }
  $ExecutionContext.InvokeCommand.LocationChangedAction =
    [Delegate]::Combine($ExecutionContext.InvokeCommand.LocationChangedAction, $global:_cudaenv_on_cd)
}
