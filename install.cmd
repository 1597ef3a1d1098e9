@echo off
rem Installs xlcluster from this folder, with a Python of its own, for this user only.
setlocal
title xlcluster
set "status=1"
if not exist "%~dp0pyproject.toml" (
  echo Unpack the whole zip file first, then run install.cmd from the unpacked folder.
  goto done
)
rem An open Excel holds files of the old version, and replacing half of them would break it.
tasklist /fi "imagename eq excel.exe" 2>nul | find /i "excel.exe" >nul
if not errorlevel 1 (
  echo Close every Excel window, then run install.cmd again.
  goto done
)

set "PATH=%PATH%;%USERPROFILE%\.local\bin"
call uv --version >nul 2>nul
if errorlevel 1 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

rem uv's own Python has Tk. The x86-64 one is the one with wheels for everything, on ARM too.
if not defined UV_PYTHON set "UV_PYTHON=cpython-3.13-windows-x86_64-none"
if not defined UV_PYTHON_PREFERENCE set "UV_PYTHON_PREFERENCE=only-managed"
if not defined UV_TOOL_BIN_DIR set "UV_TOOL_BIN_DIR=%USERPROFILE%\.local\bin"
call uv tool install --force --reinstall-package xlcluster --compile-bytecode "%~dp0."
if errorlevel 1 (
  echo xlcluster could not be installed. See docs\troubleshooting.md in this folder.
  goto done
)
call uv tool update-shell
call "%UV_TOOL_BIN_DIR%\xlcluster" install
set "status=%errorlevel%"

:done
pause
exit /b %status%
