/** The HTTP server of the playground: who may ask, the queue, and the tools that it runs. */
@NullMarked
package dev.soundcheck.server.internal;

import org.jspecify.annotations.NullMarked;
