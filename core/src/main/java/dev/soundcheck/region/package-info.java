/** Control-flow graphs of blocks and nested regions, and the orders that traverse them. */
@NullMarked
package dev.soundcheck.region;

import org.jspecify.annotations.NullMarked;
