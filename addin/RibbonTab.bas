' The callbacks of ribbon.xml. All add-ins share one set of macro names, hence the prefix.
Option Explicit
Option Private Module

Private Const SECONDS_TO_CHOOSE As Long = 120

Private ribbon As IRibbonUI
Private secondsLeft As Long

Public Sub XlclusterLoaded(loaded As IRibbonUI)
    Set ribbon = loaded
End Sub

Public Sub XlclusterLabel(control As IRibbonControl, ByRef label)
    label = Say(control.ID)
End Sub

Public Sub XlclusterTip(control As IRibbonControl, ByRef tip)
    tip = Say(control.ID & ".tip")
End Sub

Public Sub XlclusterClicked(control As IRibbonControl)
    Dim action As New Collection
    action.Add control.ID
    XlclusterRun action
End Sub

' The example workbook's buttons call this too. The action comes in a Collection, which only code
' can make, so that no formula or shape in a workbook without macros can press a button.
Public Sub XlclusterRun(ByVal action As Collection)
    Dim problem As String
    problem = StartPython(action)
    If problem <> "" Then
        Alert problem
    ElseIf action(1) = "language" Then
        If secondsLeft = 0 Then LookAgainSoon
        secondsLeft = SECONDS_TO_CHOOSE
    End If
End Sub

' Python records the choice after the click has returned, so we look for it for a while.
Public Sub XlclusterFollowLanguage()
    If LanguageChanged() Then
        secondsLeft = 0
        If Not ribbon Is Nothing Then ribbon.Invalidate
        OfferHelp
    ElseIf secondsLeft > 0 Then
        secondsLeft = secondsLeft - 1
        If secondsLeft > 0 Then LookAgainSoon
    End If
End Sub

Private Sub LookAgainSoon()
    Application.OnTime Now + TimeSerial(0, 0, 1), "XlclusterFollowLanguage"
End Sub
