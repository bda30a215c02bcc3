#!/bin/sh
# Copies the program that QUEENS names, or else `queens` on the PATH, into the test's folder.
if ! cp "$(command -v "${QUEENS:-queens}")" queens-program; then
    echo "Put queens on the PATH, or give its full path in QUEENS." >&2
    echo 2 >~/install-exit-status
    exit 2
fi
echo 0 >~/install-exit-status

cat >queens <<'RUN'
#!/bin/sh
./queens-program bench --score >score 2>&1
echo $? >~/test-exit-status
# The suite finds a figure by a word that no other line holds.
sed -E 's/^(single|multi) /vector_&/' score >"$LOG_FILE"
RUN
chmod +x queens
