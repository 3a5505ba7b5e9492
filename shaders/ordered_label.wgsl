// Ordered engine: labels the leaves of one level, an invocation for each. `engine/ordered` has the words.
//
// Until a list is labelled, its bit says that it has a losing child outside the block. Neighbouring leaves
// share a word, so all access is atomic, and a leaf changes only its own bits.

const WORKGROUP: u32 = 64u;
const LEAF: u32 = 11u;
// A leaf is worked on at the end of so many words.
const WORDS: u32 = 20u;

struct Params { first: u32, worth: u32, level: u32, leaves: u32 }
struct BlockShape { lists: u32, first_part: u32, end_part: u32, first_level: u32, levels: u32 }
struct SubBlock { first: u32, worth: u32, height: u32, first_link: u32, end_link: u32 }
struct Bridge { parents: u32, children: u32, lists: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage> shapes: array<BlockShape>;
@group(0) @binding(3) var<storage> parts: array<SubBlock>;
@group(0) @binding(4) var<storage> links: array<Bridge>;
@group(0) @binding(5) var<storage> leaves_by_level: array<u32>;
@group(0) @binding(6) var<storage> parents: array<u32>;
@group(0) @binding(7) var<storage, read_write> labels: array<atomic<u32>>;

struct Block { first: u32, worth: u32 }

// The lists of the leaf that have a losing child.
var<private> won: array<u32, WORDS>;

fn leaves_in(worth: u32, level: u32) -> u32 {
    let shape = shapes[worth];
    if level >= shape.levels {
        return 0u;
    }
    return leaves_by_level[shape.first_level + level];
}

// Goes down through the parts, past the leaves of this level that lie in earlier ones.
fn find_leaf(index: u32) -> Block {
    var block = Block(params.first, params.worth);
    var level = params.level;
    var earlier = index;
    for (var depth = 0u; depth < params.worth && block.worth > LEAF; depth++) {
        let shape = shapes[block.worth];
        for (var nth = shape.first_part; nth < shape.end_part; nth++) {
            let part = parts[nth];
            // A level below 0 wraps, and has no leaves.
            let inside = leaves_in(part.worth, level - part.height);
            if earlier < inside {
                block = Block(block.first + part.first, part.worth);
                level -= part.height;
                break;
            }
            earlier -= inside;
        }
    }
    return block;
}

fn funnel(low: u32, high: u32, shift: u32) -> u32 {
    return (low >> shift) | ((high << 1u) << (31u - shift));
}

// The bits of a word that lie from `first` up to `end`. There must be one.
fn mask(word: u32, first: u32, end: u32) -> u32 {
    let low = max(first, 32u * word) % 32u;
    let high = min(end - 1u, 32u * word + 31u) % 32u;
    return (0xffffffffu << low) & (0xffffffffu >> (31u - high));
}

// The 32 bits of `labels` from this one on.
fn load(bit: u32) -> u32 {
    return funnel(atomicLoad(&labels[bit / 32u]), atomicLoad(&labels[bit / 32u + 1u]), bit % 32u);
}

// ORs so many bits of `labels` into `won`.
fn take_in(first: u32, source: u32, lists: u32) {
    let end = first + lists;
    for (var word = first / 32u; 32u * word < end; word++) {
        won[word] |= load(source + 32u * word - first) & mask(word, first, end);
    }
}

// Goes down to the leaf again, and follows the moves of each block on the way.
fn gather(leaf: Block, lists: u32) {
    let start = 32u * WORDS - lists;
    take_in(start, leaf.first, lists);

    var block = Block(params.first, params.worth);
    for (var depth = 0u; depth < params.worth && block.worth > LEAF; depth++) {
        let shape = shapes[block.worth];
        var nth = shape.end_part - 1u;
        while nth > shape.first_part && block.first + parts[nth].first > leaf.first {
            nth--;
        }

        let part = parts[nth];
        for (var which = part.first_link; which < part.end_link; which++) {
            let link = links[which];
            let all = block.first + link.parents;
            let first = max(all, leaf.first);
            let end = min(all + link.lists, leaf.first + lists);
            if first < end {
                take_in(start + first - leaf.first, block.first + link.children + first - all, end - first);
            }
        }
        block = Block(block.first + part.first, part.worth);
    }
}

// The first list that is still open is losing, and its parents win. Returns how many lose.
fn settle(lists: u32) -> u32 {
    let start = 32u * WORDS - lists;
    var losing = 0u;
    for (var word = start / 32u; word < WORDS; word++) {
        var open = ~won[word] & mask(word, start, 32u * WORDS);
        while open != 0u {
            let row = WORDS * (32u * word + firstTrailingBit(open));
            for (var later = word; later < WORDS; later++) {
                won[later] |= parents[row + later];
            }
            open &= (open - 1u) & ~won[word];
            losing++;
        }
    }
    return losing;
}

// Returns how many labels it wrote.
fn store(first: u32, lists: u32) -> u32 {
    let end = first + lists;
    var written = 0u;
    for (var word = first / 32u; 32u * word < end; word++) {
        // Bits are counted from a word before `won`, where the first word of labels may begin.
        let bit = 32u * (WORDS + 1u + word) - end;
        let low = won[max(bit / 32u, 1u) - 1u];
        let high = won[min(bit / 32u, WORDS - 1u)];
        let own = mask(word, first, end);
        atomicXor(&labels[word], (atomicLoad(&labels[word]) ^ ~funnel(low, high, bit % 32u)) & own);
        written += countOneBits(own);
    }
    return written;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var done = Report();
    if id.x < params.leaves {
        let leaf = find_leaf(id.x);
        let lists = shapes[leaf.worth].lists;
        gather(leaf, lists);
        done.sums[0].x = settle(lists);
        done.work = store(leaf.first, lists);
    }
    report(id.x / WORKGROUP, lane, done);
}
