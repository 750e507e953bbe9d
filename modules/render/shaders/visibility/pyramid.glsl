// The depth pyramid holds the farthest depth under each texel. Its levels lie below each other, all with the
// row length of the first.

uint pyramid_index(ivec2 view_size, uint level, ivec2 texel) {
    ivec2 first_size = (view_size - 1 >> pyramid_first_shift) + 1;
    // Halving rounds up, so each level is given a spare row.
    uint first_row = 2 * first_size.y - (2 * first_size.y >> level) + 2 * level;
    return (first_row + texel.y) * first_size.x + texel.x;
}
