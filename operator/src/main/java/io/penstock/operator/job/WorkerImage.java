package io.penstock.operator.job;

import java.util.List;

/** The administrator's part of every worker pod. */
public record WorkerImage(String name, String pullPolicy, List<String> pullSecrets) {}
