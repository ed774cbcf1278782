-- A mix of what Lua programs do. Usage: lua work.lua SEED ROUNDS
local seed, rounds = tonumber(arg[1]), tonumber(arg[2])
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return (seed >> 8) % n + 1
end

local function word()
  local letters = {}
  for i = 1, 2 + random(7) do letters[i] = string.char(96 + random(12)) end
  return table.concat(letters)
end

local function text()
  local words = {}
  for i = 1, 3000 do words[i] = word() end
  local page, counts, distinct = table.concat(words, " "), {}, {}
  for found in page:gmatch("%a+") do counts[found] = (counts[found] or 0) + 1 end
  for found in pairs(counts) do distinct[#distinct + 1] = found end
  table.sort(distinct, function(a, b) return a > b end)
  local shouted = page:gsub("(%a)(%a*)", function(first, rest) return first:upper() .. rest end)
  return #distinct + #shouted + #string.format("%s %5.2f", distinct[1], seed / 7)
end

local function insert(node, key)
  if not node then return { key = key } end
  if key < node.key then node.left = insert(node.left, key) else node.right = insert(node.right, key) end
  return node
end

local function height(node)
  return node and 1 + math.max(height(node.left), height(node.right)) or 0
end

local function trees()
  local root
  for _ = 1, 4000 do root = insert(root, random(100000)) end
  return height(root)
end

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function objects()
  local at, far = vector(0.0, 0.0), 0
  for _ = 1, 8000 do
    at = at + vector(random(21) - 11, random(21) - 11)
    far = math.max(far, at:length())
  end
  return math.floor(far)
end

local function sieve()
  local limit, composite, primes = 50000 + random(20000), {}, 0
  for i = 1, limit do composite[i] = false end
  for i = 2, limit do
    if not composite[i] then
      primes = primes + 1
      for multiple = i * i, limit, i do composite[multiple] = true end
    end
  end
  return primes
end

local function control()
  local numbers = coroutine.wrap(function()
    for i = 1, 1500 do coroutine.yield(i * random(9)) end
  end)
  local sum = 0
  for _ = 1, 1500 do
    local ok, value = pcall(function(n) if n % 50 == 0 then error("round") end return n end, numbers())
    sum = sum + (ok and value or 1)
  end
  for _ = 1, 60 do
    sum = sum + load(("local a = %d; for i = 1, 9 do a = a * 3 %% 101 end; return a"):format(random(99)))()
  end
  return sum
end

local tasks, total = { text, trees, objects, sieve, control }, 0
for _ = 1, rounds do total = (total * 31 + tasks[random(#tasks)]()) % 1000000007 end
print(total)
