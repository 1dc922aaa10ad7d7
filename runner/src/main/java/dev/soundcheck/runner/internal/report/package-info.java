/** Files that sum up a run: a page for people, and JUnit's XML for CI systems. */
@NullMarked
package dev.soundcheck.runner.internal.report;

import org.jspecify.annotations.NullMarked;
