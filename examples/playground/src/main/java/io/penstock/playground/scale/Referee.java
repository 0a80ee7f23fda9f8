package io.penstock.playground.scale;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Watches a namespace's pods, ends each after a while, and notes where the operator broke a rule.
 * It judges by pods alone, so it does not depend on the operator's own books. A job's name is its
 * queue's, a dash and its number.
 */
public final class Referee implements AutoCloseable {
  private final SimulatedPods pods;
  private final int podsPerQueue;
  private final Duration podTime;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(4);
  private final SharedIndexInformer<Pod> informer;
  private final Map<String, Queue> queues = new HashMap<>();
  private final List<String> violations = new ArrayList<>();
  private final List<Duration> handovers = new ArrayList<>();
  private int ended;

  private static final class Queue {
    final Set<Integer> started = new HashSet<>();
    final Deque<Long> freedAt = new ArrayDeque<>();
    int finished;
  }

  public Referee(KubernetesClient client, String namespace, int podsPerQueue, Duration podTime) {
    this.pods = new SimulatedPods(client);
    this.podsPerQueue = podsPerQueue;
    this.podTime = podTime;
    this.informer =
        client
            .pods()
            .inNamespace(namespace)
            .inform(
                new ResourceEventHandler<>() {
                  @Override
                  public void onAdd(Pod pod) {
                    appeared(pod);
                  }

                  @Override
                  public void onUpdate(Pod before, Pod pod) {}

                  @Override
                  public void onDelete(Pod pod, boolean stale) {}
                });
  }

  public synchronized int ended() {
    return ended;
  }

  public synchronized List<String> violations() {
    return List.copyOf(violations);
  }

  /**
   * The times from ending a pod to seeing the next of its queue, in the order in which they passed.
   */
  public synchronized List<Duration> handovers() {
    return List.copyOf(handovers);
  }

  @Override
  public void close() {
    informer.close();
    timer.shutdownNow();
  }

  private synchronized void appeared(Pod pod) {
    String job = pod.getMetadata().getOwnerReferences().get(0).getName();
    int number = Integer.parseInt(job.substring(job.lastIndexOf('-') + 1));
    Queue queue =
        queues.computeIfAbsent(job.substring(0, job.lastIndexOf('-')), name -> new Queue());
    if (!queue.started.add(number)) {
      violations.add(job + " got a second pod");
    }
    if (queue.started.size() - queue.finished > podsPerQueue) {
      violations.add(job + " was admitted over its quota");
    }
    // Jobs that are admitted together may get their pods in any order.
    if (number >= queue.finished + podsPerQueue) {
      violations.add(job + " was admitted out of turn");
    }
    if (!queue.freedAt.isEmpty()) {
      handovers.add(Duration.ofNanos(System.nanoTime() - queue.freedAt.removeFirst()));
    }
    later(
        podTime.dividedBy(2),
        () -> {
          pods.start(pod);
          later(podTime.dividedBy(2), () -> end(queue, pod));
        });
  }

  private void end(Queue queue, Pod pod) {
    synchronized (this) {
      queue.finished++;
      queue.freedAt.addLast(System.nanoTime());
      ended++;
    }
    pods.succeed(pod);
  }

  private void later(Duration delay, Runnable action) {
    Future<?> unused =
        timer.schedule(
            () -> {
              try {
                action.run();
              } catch (KubernetesClientException e) {
                synchronized (this) {
                  violations.add("a pod could not be simulated: " + e.getMessage());
                }
              }
            },
            delay.toMillis(),
            TimeUnit.MILLISECONDS);
  }
}
