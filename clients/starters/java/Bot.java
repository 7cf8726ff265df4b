// A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules.
import static java.lang.Integer.parseInt;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Each match has a new one, so keep here what you want to remember. */
public class Bot {
  record View(int tick, int hp, int armor, String facing, String bag, String left, String center,
      String right) {}

  final List<String> terrain = new ArrayList<>();

  /** Walks until a tree, water, void, a player, a mine or the foil is next, then turns. */
  String choose(View view) {
    if ("TW0EMV".indexOf((view.center() + "0").charAt(1)) >= 0) {
      return List.of("tu", "tr", "td", "tl").get(view.tick() % 4);
    }
    return "w";
  }

  static View parseView(String[] fields) {
    return new View(parseInt(fields[1]), parseInt(fields[3]), parseInt(fields[4]), fields[5],
        fields[6].replace("-", ""), fields[7], fields[8], fields[9]);
  }

  public static void main(String[] arguments) throws IOException {
    var bot = new Bot();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      String[] fields = line.split(" ");
      if (fields[0].equals("match")) {
        bot = new Bot();
      } else if (fields[0].equals("map")) {
        bot.terrain.add(fields[1]);
      } else if (fields[0].equals("view")) {
        View view = parseView(fields);
        System.out.println(view.tick() + " " + bot.choose(view));
      }
    }
  }
}
