' Starts Python on a Mac. Excel's sandbox lets us out only through xlcluster.applescript.
Option Explicit
Option Private Module

#If Mac Then

Private Const SCRIPT As String = "xlcluster.applescript"

' Gives "" once Python is on its way, else the key of a message.
Public Function StartPython(ByVal action As Collection) As String
    StartPython = "python_missing"
    On Error GoTo NoScript
    If AppleScriptTask(SCRIPT, "passOn", action(1) & " 0 " & OfficeLanguage()) = "started" Then StartPython = ""
NoScript:
End Function

' MsgBox may not draw Chinese, so English follows it.
Public Sub Alert(ByVal key As String)
    Dim message As String
    message = Unescaped(EscapedText("en:" & key))
    If SpokenLanguage() <> "en" Then message = Say(key) & vbLf & vbLf & message
    MsgBox message, vbExclamation, "xlcluster"
End Sub

Public Function ChosenLanguage() As String
    On Error GoTo NoScript
    ChosenLanguage = AppleScriptTask(SCRIPT, "passOn", "chosen-language")
NoScript:
End Function

Public Function AskPython(request As Variant) As Variant
    AskPython = Say("windows_only")
End Function

#End If
