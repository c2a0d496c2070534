-- The options of the git commands that are followed, all of them, since an abbreviation is only
-- known among the rest. `f|force` has both forms; `=` takes a value, and `?` only an attached one.
local FROM_FILE = " pathspec-from-file= pathspec-file-nul"
local PATCH = " p|patch U|unified= inter-hunk-context="
local CHECKING_OUT = " q|quiet recurse-submodules? progress m|merge conflict="
local SWITCHING = " d|detach t|track? f|force orphan= overwrite-ignore ignore-other-worktrees guess"
local RESTORING = " 2|ours 3|theirs overlay ignore-skip-worktree-bits" .. PATCH .. FROM_FILE
local ENDING = "abort skip continue quit"

return {
  add = "n|dry-run v|verbose i|interactive e|edit f|force u|update renormalize N|intent-to-add A|all"
    .. " ignore-removal refresh ignore-errors ignore-missing sparse chmod="
    .. PATCH
    .. FROM_FILE,
  am = ENDING,
  checkout = "b= B= l" .. CHECKING_OUT .. SWITCHING .. RESTORING,
  ["checkout-index"] = "a|all f|force q|quiet n|no-create u|index z stdin temp prefix= stage="
    .. " ignore-skip-worktree-bits",
  ["cherry-pick"] = ENDING,
  clean = "q|quiet n|dry-run f|force i|interactive d e|exclude= x X",
  commit = "q|quiet v|verbose F|file= author= date= m|message= c|reedit-message= C|reuse-message="
    .. " fixup= squash= reset-author trailer= s|signoff t|template= e|edit cleanup= status"
    .. " S|gpg-sign? a|all i|include interactive o|only n|no-verify verify dry-run short branch"
    .. " porcelain long z|null amend post-rewrite u|untracked-files? allow-empty allow-empty-message"
    .. PATCH
    .. FROM_FILE,
  merge = "abort continue quit",
  mv = "v|verbose n|dry-run f|force k sparse",
  ["read-tree"] = "m reset u i n|dry-run v q|quiet trivial aggressive empty prefix= index-output="
    .. " sparse-checkout recurse-submodules?",
  rebase = ENDING,
  reset = "q|quiet refresh mixed soft hard merge keep recurse-submodules? N|intent-to-add"
    .. PATCH
    .. FROM_FILE,
  restore = "s|source= S|staged W|worktree ignore-unmerged" .. CHECKING_OUT .. RESTORING,
  revert = ENDING,
  rm = "n|dry-run q|quiet cached f|force r ignore-unmatch sparse" .. FROM_FILE,
  stash = "k|keep-index S|staged q|quiet u|include-untracked a|all m|message= index"
    .. PATCH
    .. FROM_FILE,
  switch = "c|create= C|force-create= discard-changes" .. CHECKING_OUT .. SWITCHING,
  worktree = "f|force",
}
