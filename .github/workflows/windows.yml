name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  kernel:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v5
      # With no tarball, the action builds cudaenv with MSVC.
      - uses: ./
        with:
          cuda: "12.6"
          cudnn: "9"
          profile: minimal
      - name: Compile a kernel with CMake and MSBuild
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          cmake -S tests/real/project -B build/kernel -T "cuda=$env:CUDA_PATH" -DCMAKE_CUDA_ARCHITECTURES=75
          cmake --build build/kernel --config Release
      - name: Switch in PowerShell, and run a shim
        shell: pwsh
        run: |
          cudaenv install 12.4 --profile minimal
          cudaenv init powershell | Out-String | Invoke-Expression
          cudaenv use 12.4
          if (-not (nvcc --version | Select-String 'release 12.4')) { throw 'PATH has another nvcc' }
          if (-not (& "$env:CUDAENV_ROOT/shims/nvcc.exe" --version | Select-String 'release 12.4')) { throw 'the shim runs another nvcc' }
          if (-not (cudaenv machine | ConvertFrom-Json).msvc) { throw 'Visual Studio was not found' }
      - name: Switch in Windows PowerShell
        shell: powershell
        run: |
          cudaenv init powershell | Out-String | Invoke-Expression
          cudaenv use 12.4
          if (-not (nvcc --version | Select-String 'release 12.4')) { throw 'PATH has another nvcc' }
      - name: Switch in cmd
        shell: cmd
        run: |
          call "%CUDAENV_ROOT%\versions\cuda\12.4.1\activate.cmd"
          nvcc --version | findstr /c:"release 12.4"
