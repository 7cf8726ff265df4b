// A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Its strings last only until the next line is read.
typedef struct {
  int tick, hp, armor;
  char facing;
  const char *bag, *left, *center, *right;
} View;

// Each match clears it, so keep here what you want to remember.
typedef struct {
  int rows;
  char terrain[512][512];
} Bot;

// Walks until a tree, water, void, a player, a mine or the foil is next, then turns.
static const char* choose(Bot* bot, const View* view) {
  static const char* const turns[] = {"tu", "tr", "td", "tl"};
  if (strchr("TW0EMV", view->center[1])) return turns[view->tick % 4];
  return "w";
}

static const char* next_field(void) {
  const char* field = strtok(NULL, " \n");
  return strcmp(field, "-") == 0 ? "" : field;
}

static View read_view(void) {
  View view;
  view.tick = atoi(next_field());
  next_field();  // The milliseconds left.
  view.hp = atoi(next_field());
  view.armor = atoi(next_field());
  view.facing = next_field()[0];
  view.bag = next_field();
  view.left = next_field();
  view.center = next_field();
  view.right = next_field();
  return view;
}

int main(void) {
  static Bot bot;
  char* line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, stdin) > 0) {
    const char* kind = strtok(line, " \n");
    if (strcmp(kind, "match") == 0) {
      memset(&bot, 0, sizeof bot);
    } else if (strcmp(kind, "map") == 0) {
      snprintf(bot.terrain[bot.rows++], sizeof bot.terrain[0], "%s", next_field());
    } else if (strcmp(kind, "view") == 0) {
      const View view = read_view();
      printf("%d %s\n", view.tick, choose(&bot, &view));
      fflush(stdout);
    }
  }
  free(line);
}
