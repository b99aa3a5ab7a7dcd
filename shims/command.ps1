# What `cudaenv` stands for once `cudaenv init powershell` has run.
using namespace System.Management.Automation.Language
Set-StrictMode -Off

# PowerShell hands a script `a,b` as a list and `-a:b` as two values, and keeps the first `--` to
# itself. What was typed tells. Before 7.4, only a private property has that.
$typed = $MyInvocation.Statement
if (-not $typed) {
  $typed = $MyInvocation.GetType().GetProperty('ScriptPosition', [Reflection.BindingFlags] 'NonPublic, Instance').GetValue($MyInvocation).Text
}
$call = [Parser]::ParseInput($typed, [ref] $null, [ref] $null).Find({ $args[0] -is [CommandAst] }, $false)

# PSObject knows that the number 12.1 was typed as 12.10.
function Get-Words($value, $element) {
  $pieces = @($value | Where-Object { $null -ne $_ } | ForEach-Object { $_.PSObject.ToString() })
  if ($element -isnot [ArrayLiteralAst]) { return $pieces }
  if ($element.Extent.Text -match '^[\w.,]+$') { $element.Extent.Text } else { $pieces -join ',' }
}

$left = [Collections.Queue]::new($args)
$dashes = $call.CommandElements | Where-Object { $_.Extent.Text -eq '--' } | Select-Object -First 1
$words = [Collections.Generic.List[string]]::new()
$quoted = @{}
$end = -1
foreach ($element in $call.CommandElements | Select-Object -Skip 1) {
  $new = @(if ($element -eq $dashes) {
      '--'
    } elseif ($element.Splatted) {
      foreach ($each in @((Get-Variable -Scope 1 $element.VariablePath.UserPath -ErrorAction Ignore).Value)) {
        if ($left.Count) { Get-Words $left.Dequeue() }
      }
    } elseif ($element.Argument -and $left.Count -gt 1) {
      $name, $value = $left.Dequeue(), @(Get-Words $left.Dequeue() $element.Argument)
      if ($element.Extent.Text -match '^[^:]*:\s') { $name; $value } else { "$name$value" }
    } elseif ($left.Count) {
      Get-Words $left.Dequeue() $element
    })
  # It also cuts an option at a dot, and after `--` at a colon.
  if ($element.Extent.StartOffset -eq $end -and $words[-1] -like '-*') { $words[-1] += "$new" } else { $words.AddRange([string[]] $new) }
  $end = $element.Extent.EndOffset
  if (($element, $element.Argument).StringConstantType -match 'Quoted') { $quoted[$words.Count - 1] = $true }
}
while ($left.Count) { $words.AddRange([string[]] @(Get-Words $left.Dequeue())) }

# PowerShell expands * and ~ in each argument of a program that is not written in quotes, so the
# call is written out. It holds only the words' numbers, and none of their text.
$piped = $input
$line = if ($MyInvocation.ExpectingInput) { '$piped | ' }
$line += '& $global:_cudaenv_program @args'
for ($at = 0; $at -lt $words.Count; $at++) {
  $line += $(if ($quoted[$at]) { ' "$($words[{0}])"' } else { ' $words[{0}]' }) -f $at
}
$program = [scriptblock]::Create($line)

$command = $words -notlike '-*' | Select-Object -First 1
if ($command -in 'use', 'shell', 'local', 'global') {
  $code = & $program --shell-code powershell
  if ($LASTEXITCODE -eq 0) { Invoke-Expression "$($code -join "`n");" }
  exit $LASTEXITCODE
}

# cudaenv prints UTF-8. The programs that it runs print in the console's code page.
$encoding = [Console]::OutputEncoding
$switches = $encoding.CodePage -ne 65001 -and $command -notin 'exec', 'run', 'samples'
try {
  if ($switches) { try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch { $switches = $false } }
  & $program
} finally {
  if ($switches) { [Console]::OutputEncoding = $encoding }
}
if ($LASTEXITCODE -eq 0) { _cudaenv_hook }
exit $LASTEXITCODE
