/**
 * The completion scripts. Each only hands the line to `completions SHELL --candidates` and shows
 * the answer, so none goes stale, and no name from the store is ever evaluated.
 */

/** The shells that have a script. */
export const SHELLS = ["bash", "elvish", "fish", "powershell", "zsh"] as const;

/** One of {@linkcode SHELLS}. */
export type Shell = typeof SHELLS[number];

export const SCRIPTS: Record<Shell, string> = {
  bash: `# Completion of ssh-cli for bash. In ~/.bashrc: eval "$(ssh-cli completions bash)"
_ssh_cli() {
  local answer line
  answer=$(printf %s "\${COMP_LINE:0:COMP_POINT}" |
    ssh-cli completions bash --candidates 2>/dev/null)
  COMPREPLY=()
  case $answer in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
    *)
      while IFS= read -r line; do
        [[ $line == *$'\\t'* ]] && COMPREPLY+=("\${line%%$'\\t'*}")
      done <<<"$answer"
      ;;
  esac
  return 0
}
complete -F _ssh_cli ssh-cli
`,

  zsh: `#compdef ssh-cli
# Completion of ssh-cli for zsh. In ~/.zshrc, after compinit: eval "$(ssh-cli completions zsh)"
_ssh-cli() {
  local line
  local -a answer described
  answer=("\${(@f)$(print -rn -- "\${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" |
    ssh-cli completions zsh --candidates 2>/dev/null)}")
  case $answer[1] in
    files) compset -P 1 '--*='; _files ;;
    folders) compset -P 1 '--*='; _files -/ ;;
    *)
      for line in "\${(@)answer[2,-1]}"; do
        line=\${\${line//\\\\/\\\\\\\\}//:/\\\\:}
        described+=("\${\${line%$'\\t'}/$'\\t'/:}")
      done
      _describe ssh-cli described
      ;;
  esac
}
if [[ $funcstack[1] == _ssh-cli ]]; then _ssh-cli "$@"; else compdef _ssh-cli ssh-cli; fi
`,

  fish: `# Completion of ssh-cli for fish. Save it as ~/.config/fish/completions/ssh-cli.fish
function __ssh_cli_complete
    set -l answer (printf %s (commandline -cp | string collect) |
        ssh-cli completions fish --candidates 2>/dev/null)
    switch "$answer[1]"
        case files folders
            # A command that has no completions of its own gets file names.
            complete -C "__ssh_cli_files "(commandline -ct)
        case words
            string join -- \\n $answer[2..]
    end
end
complete -c ssh-cli -f -a '(__ssh_cli_complete)'
`,

  elvish: `# Completion of ssh-cli for Elvish. In rc.elv: eval (ssh-cli completions elvish | slurp)
use str
set edit:completion:arg-completer[ssh-cli] = {|@words|
  var line = (each {|word| put "'"(str:replace "'" "'\\\\''" $word)"'" } $words | str:join ' ')
  var kind @answer = (print $line | ssh-cli completions elvish --candidates | from-lines)
  if (eq $kind words) {
    for row $answer {
      var word about = (str:split "\\t" $row)
      edit:complex-candidate $word &display=$word'  '$about
    }
  } else {
    edit:complete-filename $words[-1]
  }
}
`,

  powershell: `# Completion of ssh-cli for PowerShell.
# In $PROFILE: ssh-cli completions powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName ssh-cli -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)
    $length = $cursorPosition - $commandAst.Extent.StartOffset
    $line = $commandAst.Extent.Text.PadRight($length).Substring(0, $length)
    $answer = @($line | ssh-cli completions powershell --candidates 2>$null)
    # With no result PowerShell offers files by itself.
    foreach ($row in $answer | Select-Object -Skip 1) {
        $word, $about = $row.Split("\`t")
        $text = $word
        if ($word -notmatch '^[\\w-][\\w,.=-]*$') {
            $escaped = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word)
            $text = "'$escaped'"
        }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', "$word $about")
    }
}
`,
};
