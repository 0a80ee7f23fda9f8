/** Joins a resolved job to the engine, on the command line and in a pod. */
@NullMarked
package io.penstock.cli.run;

import org.jspecify.annotations.NullMarked;
