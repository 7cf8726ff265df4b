//! A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules.

#[allow(dead_code)]
struct View<'a> {
    tick: usize,
    hp: u32,
    armor: u32,
    facing: &'a str,
    bag: &'a str,
    left: &'a str,
    center: &'a str,
    right: &'a str,
}

/// Each match has a new one, so keep here what you want to remember.
#[derive(Default)]
struct Bot {
    terrain: Vec<String>,
}

impl Bot {
    /// Walks until a tree, water, void, a player, a mine or the foil is next, then turns.
    fn choose(&mut self, view: &View) -> String {
        if "TW0EMV".contains(view.center.get(1..2).unwrap_or("0")) {
            return ["tu", "tr", "td", "tl"][view.tick % 4].into();
        }
        "w".into()
    }
}

fn parse_view<'a>(fields: &[&'a str]) -> View<'a> {
    View {
        tick: fields[1].parse().unwrap(),
        hp: fields[3].parse().unwrap(),
        armor: fields[4].parse().unwrap(),
        facing: fields[5],
        bag: fields[6].trim_matches('-'),
        left: fields[7],
        center: fields[8],
        right: fields[9],
    }
}

fn main() {
    let mut bot = Bot::default();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let fields: Vec<&str> = line.split(' ').collect();
        match fields[0] {
            "match" => bot = Bot::default(),
            "map" => bot.terrain.push(fields[1].into()),
            "view" => {
                let view = parse_view(&fields);
                println!("{} {}", view.tick, bot.choose(&view));
            }
            _ => {}
        }
    }
}
