/** What jqwik loads as a service. Not supported API. */
@NullMarked
package dev.soundcheck.generators.internal;

import org.jspecify.annotations.NullMarked;
