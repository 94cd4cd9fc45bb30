"""A site with ten defects. The line of each is marked with its rule."""

TEN_DEFECTS = {
    "html/index.html": """<!doctype html>
<html lang="en">
<head>
  <title>Planted</title>
  <meta name="viewport" content="width=device-width">
  <link rel="stylesheet" href="../css/token.css">
  <link rel="stylesheet" href="../css/style.css">
</head>
<body>
  <h1>Ten defects</h1>
  <p class="faint">Hard to read</p> <!-- !contrast -->
  <div class="wide">Too wide for a phone</div> <!-- !overflow -->
  <img src="../dot.svg"> <!-- !missing-alt -->
  <img src="../gone.png" alt="Gone"> <!-- !broken-asset -->
  <p>See the <a href="../pages/none.html">prices</a>.</p> <!-- !broken-link -->
  <p class="cut">This sentence is longer than its box</p> <!-- !clipped-text -->
  <p><button class="tiny" aria-label="Close"></button></p> <!-- !tap-target -->
  <p><input class="field"></p> <!-- !label -->
  <script src="../js/app.js"></script>
</body>
</html>
""",
    "css/token.css": ":root { --text: #111; --faint: #ccc; }\n",
    "css/style.css": """body { color: var(--text); font-family: sans-serif; }
.faint { color: var(--faint); }
.wide { width: 600px; }
.cut { width: 90px; overflow: hidden; white-space: nowrap; }
.tiny { width: 12px; height: 12px; padding: 0; }
.field { height: 40px; }
h1 {
  color: #7a1020; /* !token-bypass */
}
""",
    "js/app.js": "const ready = true;\nstart(ready); // !script-error\n",
    "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="9" cy="9" r="9"/></svg>',
}

PLANTED = {
    (line.partition(" !")[2].split()[0], file, number)
    for file, text in TEN_DEFECTS.items()
    for number, line in enumerate(text.splitlines(), 1)
    if " !" in line
}
