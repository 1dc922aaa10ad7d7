/**
 * The results of a run, which every output format shows, and the exit status that they add up to.
 */
@NullMarked
package dev.soundcheck.runner.internal.result;

import org.jspecify.annotations.NullMarked;
