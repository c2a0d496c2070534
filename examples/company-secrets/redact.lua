-- A company's own secret formats. %f[%w] is the start of a word, and :rep(n) stands in for {n}.
return {
  "%f[%w]acme_live_" .. ("%w"):rep(16) .. "%w*", -- API keys
  "%f[%w]EMP%-" .. ("%d"):rep(6) .. "%f[%W]", -- staff numbers
  "https://vault%.acme%.example/s/[%w_-]+", -- one-time links
}
