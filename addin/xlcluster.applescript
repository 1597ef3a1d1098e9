-- Excel runs this outside its sandbox. The request reaches the shell as one quoted word.
on passOn(theRequest)
	return do shell script "/bin/sh \"$HOME/Library/Application Scripts/com.microsoft.Excel/xlcluster.sh\" " & quoted form of theRequest
end passOn
