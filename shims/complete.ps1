# Completions for cudaenv. Where it offers nothing, PowerShell offers files.
Register-ArgumentCompleter -Native -CommandName cudaenv, cudaenv.exe, command.ps1 -ScriptBlock {
  param($begun, $call, $cursor)
  Set-StrictMode -Off
  $program = if ($global:_cudaenv_program) { $global:_cudaenv_program } else { 'cudaenv' }
  $words = @($call.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } |
      ForEach-Object { $_.Extent.Text })
  # Before 7.3, an empty argument gets lost unless it is written out.
  $words += if ($begun -or $PSNativeCommandArgumentPassing -in 'Standard', 'Windows') { $begun } else { '""' }
  $status = $global:LASTEXITCODE
  & $program complete '--' @words 2>$null
  $global:LASTEXITCODE = $status
}
