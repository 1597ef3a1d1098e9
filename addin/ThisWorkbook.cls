' Puts the functions' help into the Insert Function dialog.
' MacroOptions fails while no workbook is visible, as when Excel starts, so we wait for one.
Option Explicit

Private WithEvents host As Application

Private Sub Workbook_Open()
    Set host = Application
    OfferHelp
End Sub

Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    OfferHelp
End Sub
