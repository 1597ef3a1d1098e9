' English or Chinese: the user's choice if there is one, else Excel's own language.
Option Explicit
Option Private Module

Private Const PRIMARY_LANGUAGE As Long = &H3FF
Private Const CHINESE As Long = 4

Private spoken As String

Public Function Say(ByVal key As String) As String
    Say = Unescaped(EscapedText(SpokenLanguage() & ":" & key))
End Function

Public Function SpokenLanguage() As String
    If spoken = "" Then
        spoken = ChosenLanguage()
        If spoken <> "en" And spoken <> "zh" Then
            spoken = IIf((OfficeLanguage() And PRIMARY_LANGUAGE) = CHINESE, "zh", "en")
        End If
    End If
    SpokenLanguage = spoken
End Function

Public Function LanguageChanged() As Boolean
    Dim before As String
    before = spoken
    spoken = ""
    LanguageChanged = (SpokenLanguage() <> before)
End Function

Public Function OfficeLanguage() As Long
    OfficeLanguage = Application.LanguageSettings.LanguageID(msoLanguageIDUI)
End Function

' VBA stores its source in an ANSI code page, so other characters are written as ~ and four hex digits.
Public Function Unescaped(ByVal escaped As String) As String
    Dim parts As Variant, i As Long
    parts = Split(escaped, "~")
    For i = 1 To UBound(parts)
        parts(i) = ChrW(CLng("&H" & Left$(parts(i), 4))) & Mid$(parts(i), 5)
    Next i
    Unescaped = Join(parts, "")
End Function
