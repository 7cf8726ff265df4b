// A darkforest bot. Change `Choose`, and print to stderr to debug. README.md has the rules.
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

struct View {
  int tick, hp, armor;
  char facing;
  std::string bag, left, center, right;
};

// Each match has a new one, so keep here what you want to remember.
struct Bot {
  std::vector<std::string> terrain;

  // Walks until a tree, water, void, a player, a mine or the foil is next, then turns.
  std::string Choose(const View& view) {
    const std::string dangers = "TW0EMV";
    const char* turns[] = {"tu", "tr", "td", "tl"};
    if (dangers.find(view.center.substr(1, 1)) != std::string::npos) return turns[view.tick % 4];
    return "w";
  }
};

View ReadView(std::istream& fields) {
  View view;
  std::string ms;
  fields >> view.tick >> ms >> view.hp >> view.armor >> view.facing >> view.bag;
  fields >> view.left >> view.center >> view.right;
  if (view.bag == "-") view.bag.clear();
  return view;
}

int main() {
  std::ios::sync_with_stdio(false);
  Bot bot;
  for (std::string line, kind; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    fields >> kind;
    if (kind == "match") {
      bot = Bot();
    } else if (kind == "map") {
      fields >> bot.terrain.emplace_back();
    } else if (kind == "view") {
      const View view = ReadView(fields);
      const std::string chain = bot.Choose(view);
      std::cout << view.tick << ' ' << chain << '\n' << std::flush;
    }
  }
}
