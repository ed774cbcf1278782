// Usage: run_json SEED ROUNDS. Builds, prints, parses, converts and compares JSON documents.
#include <nlohmann/json.hpp>

#include <cstdio>
#include <random>

using nlohmann::json;

namespace
{

std::string word(std::mt19937 &random)
{
    std::string text;
    for (auto length = 3 + random() % 12; length > 0; length--)
        text += random() % 40 == 0 ? '"' : char('a' + random() % 26);
    return text;
}

json value(std::mt19937 &random, int depth)
{
    json made;
    switch (random() % (depth > 0 ? 8 : 5)) {
    case 0:
        return int(random() % 200000) - 1000;
    case 1:
        return double(random() % 100000) / 64;
    case 2:
        return random() % 3 == 0 ? json() : json(random() % 2 == 0);
    case 3:
    case 4:
        return word(random);
    case 5:
        for (auto count = random() % 12; count > 0; count--)
            made.push_back(value(random, depth - 1));
        return made;
    default:
        for (auto count = random() % 10; count > 0; count--) {
            std::string key = word(random);
            made[key] = value(random, depth - 1);
        }
        return made;
    }
}

size_t exercise(std::mt19937 &random)
{
    json document;
    for (int i = 0; i < 40; i++)
        document.push_back(value(random, 4));
    std::string text = document.dump(random() % 2 ? 2 : -1);
    json parsed = json::parse(text);
    size_t result = text.size() + (json::from_cbor(json::to_cbor(parsed)) == document);
    parsed[random() % 40] = value(random, 2);
    result += json::diff(document, parsed).size();
    try {
        result += json::parse(text.substr(0, random() % 200)).size();
    } catch (const json::parse_error &error) {
        result += error.byte;
    }
    return result;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    try {
        std::mt19937 random(std::stoul(argv[1]));
        size_t total = 0;
        for (int round = std::stoi(argv[2]); round > 0; round--)
            total = total * 31 + exercise(random);
        std::printf("%zu\n", total);
    } catch (const std::exception &error) {
        std::puts(error.what());
        return 1;
    }
}
