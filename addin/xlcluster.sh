# Answers xlcluster.applescript. The request is "chosen-language" or "ACTION 0 LANGUAGE_ID".
if [ "$1" = chosen-language ]; then
  cat {{choice_file}} 2>/dev/null
  exit 0
fi
for file in {{required_files}}; do
  [ -e "$file" ] || exit 1
done
# Split the request into words, but expand no pattern. With its output open, Excel would wait.
set -f
cd / || exit 1
{{python}} -I -m pyfuncs.ribbon $1 </dev/null >/dev/null 2>&1 &
echo started
