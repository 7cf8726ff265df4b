// A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type View struct {
	tick, hp, armor                  int
	facing, bag, left, center, right string
}

// Each match has a new Bot, so keep here what you want to remember.
type Bot struct {
	terrain []string
}

// Walks until a tree, water, void, a player, a mine or the foil is next, then turns.
func (bot *Bot) choose(view View) string {
	if strings.Contains("TW0EMV", (view.center + "0")[1:2]) {
		return []string{"tu", "tr", "td", "tl"}[view.tick%4]
	}
	return "w"
}

func parseView(fields []string) View {
	number := func(i int) int {
		value, _ := strconv.Atoi(fields[i])
		return value
	}
	return View{
		tick: number(1), hp: number(3), armor: number(4),
		facing: fields[5], bag: strings.Trim(fields[6], "-"),
		left: fields[7], center: fields[8], right: fields[9],
	}
}

func main() {
	var bot Bot
	input := bufio.NewReader(os.Stdin)
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		switch fields := strings.Fields(line); fields[0] {
		case "match":
			bot = Bot{}
		case "map":
			bot.terrain = append(bot.terrain, fields[1])
		case "view":
			view := parseView(fields)
			fmt.Println(view.tick, bot.choose(view))
		}
	}
}
