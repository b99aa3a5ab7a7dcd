# What `cudaenv` stands for once `cudaenv init powershell` has run.
Set-StrictMode -Off

# PowerShell hands a script `a,b` as a list, and keeps the first `--` to itself. What was typed tells.
$typed = $MyInvocation.Statement
if (-not $typed) { $typed = $MyInvocation.Line.Substring([Math]::Max($MyInvocation.OffsetInLine - 1, 0)) }
$call = [Management.Automation.Language.Parser]::ParseInput($typed, [ref] $null, [ref] $null).Find(
  { $args[0] -is [Management.Automation.Language.CommandAst] }, $false)
$elements = @($call.CommandElements | Select-Object -Skip 1)
$given = [Collections.ArrayList] $args
$dashes = [Array]::IndexOf(@($elements | ForEach-Object { $_.Extent.Text }), '--')
if ($dashes -ge 0 -and $dashes -le $given.Count) { $given.Insert($dashes, '--') }

# PSObject knows that the number 12.1 was typed as 12.10.
[string[]] $words = @(for ($index = 0; $index -lt $given.Count; $index++) {
    $pieces = @($given[$index] | Where-Object { $null -ne $_ } | ForEach-Object { $_.PSObject.ToString() })
    if ($elements[$index] -is [Management.Automation.Language.ArrayLiteralAst]) { $pieces -join ',' } else { $pieces }
  })

if (($words -notlike '-*')[0] -in 'use', 'shell', 'local', 'global') {
  _cudaenv_apply $words
  exit $LASTEXITCODE
}
if ($MyInvocation.ExpectingInput) { $input | & $global:_cudaenv_program @words } else { & $global:_cudaenv_program @words }
if ($LASTEXITCODE -eq 0) { _cudaenv_hook }
exit $LASTEXITCODE
