package io.penstock.engine.throttle;

/** The threads that a job asked for, those it was granted, and this worker's part of them. */
public record Threads(int requested, int granted, int own) {}
