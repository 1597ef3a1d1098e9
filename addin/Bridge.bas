' Carries a formula's arguments to pyfuncs.excel.server, and its answer back to the cell.
Option Explicit
Option Private Module

Private Const MAX_CELLS As Long = {{max_cells}}

Public Function ResultOf(ByVal functionName As String, arguments As Variant) As Variant
    Dim answer As Variant
    On Error GoTo Failed
    answer = AskPython(Array(functionName, OfficeLanguage(), arguments))
    If IsArray(answer) Then
        ResultOf = WithErrors(answer)
        NoteReason "", arguments
        Exit Function
    End If
Refused:
    ResultOf = CVErr(xlErrValue)
    NoteReason answer, arguments
    Exit Function
Failed:
    answer = Err.Description
    answer = Say("bridge_failed") & " " & answer
    Resume Refused
End Function

' A reference becomes (workbook, sheet, areas), and anything else (value).
Public Function Packed(Optional argument As Variant) As Variant
    Dim areas() As Variant, i As Long
    If IsMissing(argument) Then
        Packed = Array(Empty)
    ElseIf TypeName(argument) = "Range" Then
        ReDim areas(1 To argument.Areas.Count)
        For i = 1 To argument.Areas.Count
            areas(i) = PackedArea(argument.Areas(i))
        Next i
        Packed = Array(argument.Worksheet.Parent.Name, argument.Worksheet.Name, areas)
    Else
        Packed = Array(argument)
    End If
End Function

' The area's place and size, then the size and values of the part within the used range.
Private Function PackedArea(ByVal area As Range) As Variant
    Dim used As Range, rowCount As Long, columnCount As Long, values As Variant
    Set used = area.Worksheet.UsedRange
    rowCount = Within(used.Row + used.Rows.Count - area.Row, area.Rows.Count)
    columnCount = Within(used.Column + used.Columns.Count - area.Column, area.Columns.Count)
    If CDbl(rowCount) * columnCount <= MAX_CELLS Then values = ValuesOf(area.Resize(rowCount, columnCount))
    PackedArea = Array(area.Row, area.Column, area.Rows.Count, area.Columns.Count, rowCount, columnCount, values)
End Function

Private Function Within(ByVal wanted As Long, ByVal most As Long) As Long
    Within = IIf(wanted < 1, 1, IIf(wanted > most, most, wanted))
End Function

' Value cuts currency to four decimals, and Value2 shows dates as numbers.
Private Function ValuesOf(ByVal block As Range) As Variant
    Dim exact As Variant, typed As Variant, r As Long, c As Long
    exact = block.Value2
    typed = block.Value
    If IsArray(exact) Then
        For c = 1 To UBound(exact, 2)
            For r = 1 To UBound(exact, 1)
                If VarType(typed(r, c)) = vbDate Then exact(r, c) = typed(r, c)
            Next r
        Next c
    ElseIf VarType(typed) = vbDate Then
        exact = typed
    End If
    ValuesOf = exact
End Function

' Python cannot send an error value: it sends the error's number, and real numbers as Doubles.
Private Function WithErrors(table As Variant) As Variant
    Dim r As Long, c As Long
    For c = LBound(table, 2) To UBound(table, 2)
        For r = LBound(table, 1) To UBound(table, 1)
            If VarType(table(r, c)) = vbLong Then table(r, c) = CVErr(table(r, c))
        Next r
    Next c
    WithErrors = table
End Function
