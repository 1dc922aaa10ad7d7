@echo off
rem Runs soundcheck from the distribution that holds this script. Nothing is written there.
setlocal
rem A bare name would find a java.exe in the current folder first.
for %%j in (java.exe) do set "SOUNDCHECK_JAVA=%%~$PATH:j"
if defined JAVA_HOME set "SOUNDCHECK_JAVA=%JAVA_HOME%\bin\java.exe"
if defined SOUNDCHECK_JAVA if exist "%SOUNDCHECK_JAVA%" goto run
echo soundcheck: error: found no Java; install 17 or later, or correct JAVA_HOME 1>&2
exit /b 2

:run
"%SOUNDCHECK_JAVA%" -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr -XX:+UseSerialGC -Xmn64m %SOUNDCHECK_JAVA_OPTS% -jar "%~dp0..\lib\soundcheck.jar" %*
exit /b %ERRORLEVEL%
