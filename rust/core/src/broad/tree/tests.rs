use proptest::prelude::*;

use super::*;
use crate::bvh::BoxCast;
use crate::math::Vec3A;
use crate::testing::{Random, seeded};

/// A tree beside a plain list of the same AABBs.
#[derive(Default)]
struct Mirror {
    tree: Tree,
    aabbs: Vec<Option<Aabb>>,
}

impl Mirror {
    fn set(&mut self, key: u32, bounds: Aabb) {
        match grown_to_hold(&mut self.aabbs, key).replace(bounds) {
            Some(_) => self.tree.update(key, bounds),
            None => self.tree.insert(key, bounds),
        }
    }

    fn keys_where(&self, test: impl Fn(Aabb) -> bool) -> Vec<u32> {
        (0..self.aabbs.len() as u32).filter(|&key| self.aabbs[key as usize].is_some_and(&test)).collect()
    }

    fn assert_overlaps(&self, bounds: Aabb) {
        let mut found = Vec::new();
        self.tree.for_each_overlap(bounds, |key| found.push(key));
        found.sort_unstable();
        assert_eq!(found, self.keys_where(|other| other.overlaps(bounds)));
    }

    fn assert_cast(&self, origin: Vec3A, direction: Vec3A, half_extents: Vec3A) {
        let entry = |bounds: Aabb| {
            let (a, b) =
                ((bounds.min - half_extents - origin) / direction, (bounds.max + half_extents - origin) / direction);
            let enter = a.min(b).max_element().max(0.0);
            if enter <= a.max(b).min_element() { enter } else { f32::INFINITY }
        };
        let mut nearest = f32::INFINITY;
        self.tree.search(&BoxCast::new(origin, direction, half_extents), f32::INFINITY, |key, limit| {
            nearest = limit.min(entry(self.aabbs[key as usize].unwrap()));
            nearest
        });
        assert_eq!(nearest, self.aabbs.iter().flatten().map(|&bounds| entry(bounds)).fold(f32::INFINITY, f32::min));
    }
}

fn random_aabb(random: &mut Random) -> Aabb {
    Aabb::around(random.vector(20.0), random.vector(2.0).abs())
}

fn cube_at(center: Vec3A) -> Aabb {
    Aabb::around(center, Vec3A::splat(0.5))
}

fn grid_point(key: u32) -> Vec3A {
    Vec3A::new((key % 100) as f32, 0.0, (key / 100) as f32) * 2.0
}

fn depth(tree: &Tree, node: u32) -> usize {
    let children = tree.nodes[node as usize].children;
    1 + children.iter().filter_map(|child| child.as_node()).map(|child| depth(tree, child)).max().unwrap_or(0)
}

/// The summed area of all nodes, to which the cost of a query is proportional.
fn query_cost(tree: &mut Tree) -> f32 {
    tree.open(true);
    tree.opened.iter().map(|&node| bvh::half_area(tree.nodes[node as usize].bounds())).sum()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn queries_match_a_list_under_random_edits(seed: u64, keys in 1..400u32, tidy_period in 1..60u32) {
        let (mut random, mut mirror) = (Random::new(seed), Mirror::default());
        for _ in 0..1500 {
            let key = random.below(keys);
            match (random.below(40), *grown_to_hold(&mut mirror.aabbs, key)) {
                (0, _) => mirror.set(key, Aabb::around(Vec3A::ZERO, Vec3A::splat(1e9))),
                (1..4, _) => mirror.set(key, cube_at(Vec3A::ONE)),
                (4..14, _) => {
                    mirror.tree.remove(key);
                    mirror.aabbs[key as usize] = None;
                }
                (14..30, Some(old)) => mirror.set(key, Aabb::around(old.center() + random.vector(0.5), old.half_extents())),
                _ => mirror.set(key, random_aabb(&mut random)),
            }
            if random.below(tidy_period) == 0 {
                mirror.tree.tidy();
            }
            if random.below(8) == 0 {
                mirror.assert_overlaps(random_aabb(&mut random).grown(3.0));
                mirror.assert_cast(random.vector(30.0), random.direction(), random.vector(1.0).max(Vec3A::ZERO));
            }
        }
        mirror.assert_overlaps(Aabb::around(Vec3A::ZERO, Vec3A::INFINITY));
    }
}

#[test]
fn sorted_and_identical_insertions_leave_a_shallow_tree() {
    for (spacing, tidy_period) in [(2.0, 1), (2.0, 1000), (2.0, 20_000), (0.0, 1), (0.0, 1000), (0.0, 20_000)] {
        let mut tree = Tree::default();
        for key in 1..=20_000 {
            tree.insert(key, cube_at(Vec3A::X * spacing * key as f32));
            if key % tidy_period == 0 {
                tree.tidy();
            }
        }
        assert!(depth(&tree, ROOT) < 40, "{} deep at {spacing} m, every {tidy_period}", depth(&tree, ROOT));
    }
}

#[test]
fn a_tree_stays_tight_while_its_aabbs_move() {
    for movers in [100, 3000] {
        let (mut random, mut tree) = (Random::new(1), Tree::default());
        let mut centers: Vec<Vec3A> = (0..3000).map(grid_point).collect();
        let velocities: Vec<Vec3A> = (0..movers).map(|_| random.vector(0.3).with_y(0.0)).collect();
        let build = |tree: &mut Tree, centers: &[Vec3A]| {
            (0..).zip(centers).for_each(|(key, &center)| tree.insert(key, cube_at(center)));
            tree.tidy();
        };
        build(&mut tree, &centers);
        for _ in 0..200 {
            for (key, &velocity) in (0..3000).step_by(3000 / movers).zip(&velocities) {
                centers[key] += velocity;
                tree.update(key as u32, cube_at(centers[key]));
            }
            tree.tidy();
        }
        let mut fresh = Tree::default();
        build(&mut fresh, &centers);
        assert!(query_cost(&mut tree) < 2.0 * query_cost(&mut fresh));
        assert!(tree.nodes.len() < 3000, "nodes are reused");
    }
}

#[test]
fn one_mover_flags_only_its_own_path() {
    let mut tree = Tree::default();
    (0..10_000).for_each(|key| tree.insert(key, cube_at(grid_point(key))));
    tree.tidy();
    for step in 0..500 {
        tree.update(0, cube_at(Vec3A::new(0.3, 0.0, 0.3) * step as f32));
        tree.tidy();
        assert!(tree.flagged_count < 20 && tree.opened.len() < 20);
    }
}

#[test]
fn a_chain_deeper_than_the_stack_drops_nothing() {
    // Each node holds three childless nodes and, in the lane that is visited first, the rest of the chain.
    let (bounds, mut nodes) = (cube_at(Vec3A::ZERO), vec![Node::EMPTY; 801]);
    for (index, node) in (0..800).zip(&mut nodes) {
        for lane in 0..if index % 4 == 0 { LANES } else { 1 } {
            node.children[lane] =
                if index % 4 == 0 { Child::node(index + 1 + lane as u32) } else { Child::leaf(index) };
            node.set_aabb(lane, bounds.grown(lane as f32));
        }
    }
    let (mut overlaps, mut hits) = (0, 0);
    bvh::for_each_overlap(&nodes, bounds, |_| overlaps += 1);
    bvh::cast(&nodes, &BoxCast::new(Vec3A::X * 9.0, Vec3A::NEG_X, Vec3A::ZERO), 10.0, |_, limit| {
        hits += 1;
        limit
    });
    assert_eq!((overlaps, hits), (600, 600));
}

#[test]
fn a_ray_along_a_face_meets_the_box() {
    let mut tree = Tree::default();
    tree.insert(7, Aabb { min: Vec3A::ZERO, max: Vec3A::ONE });
    tree.tidy();
    for (height, direction) in [(0.0, Vec3A::X), (1.0, Vec3A::X), (0.0, -Vec3A::NEG_X), (1.0, -Vec3A::NEG_X)] {
        let mut found = None;
        tree.search(&BoxCast::new(Vec3A::new(-5.0, height, height), direction, Vec3A::ZERO), 10.0, |key, limit| {
            found = Some(key);
            limit
        });
        assert_eq!(found, Some(7));
    }
}
