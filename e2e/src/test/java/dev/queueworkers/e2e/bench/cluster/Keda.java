package dev.queueworkers.e2e.bench.cluster;

import dev.queueworkers.e2e.harness.Cluster;
import dev.queueworkers.e2e.harness.Disruptions;
import dev.queueworkers.e2e.harness.Manifest;
import dev.queueworkers.e2e.harness.Queue;
import dev.queueworkers.e2e.harness.Settings;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * KEDA scaling a Deployment of {@code queue:work}, tuned: it polls every second, wants a pod for each message of the
 * summed queues, adds pods without limit, and never surges.
 *
 * @param sleep the seconds that a worker of several queues rests when all are empty; one queue is long-polled instead
 * @param allAtOnce any one message starts every pod
 */
record Keda(String name, double sleep, boolean allAtOnce) implements Contender {
    static final Keda TUNED = new Keda("KEDA, tuned", 0.1, false);
    static final Keda ALL_AT_ONCE = new Keda("KEDA, all pods at once", 0.1, true);
    static final Keda NO_SLEEP = new Keda("KEDA, --sleep=0", 0, false);

    static boolean isAvailable() {
        return !Settings.queueWorkImage().isEmpty() && Cluster.CLIENT.hasApiGroup("keda.sh", true);
    }

    @Override
    public ResourceDefinitionContext kind() {
        return new ResourceDefinitionContext.Builder()
                .withGroup("keda.sh")
                .withVersion("v1alpha1")
                .withPlural("scaledobjects")
                .withKind("ScaledObject")
                .withNamespaced(true)
                .build();
    }

    @Override
    public Pod operator() {
        return Disruptions.serving(Cluster.CLIENT
                        .pods()
                        .inAnyNamespace()
                        .withLabel("app", "keda-operator")
                        .list()
                        .getItems())
                .getFirst();
    }

    @Override
    public List<Manifest> prepare(Stage stage, Workload workload, Manifest application) {
        String wait = workload.queues() == 1 ? "20" : "0";
        List<String> urls = new ArrayList<>();
        for (String queue : workload.queueNames()) {
            String name = sqsName(stage, workload, queue);
            String url = stage.namespace()
                    .createQueue(name, Map.of(QueueAttributeName.RECEIVE_MESSAGE_WAIT_TIME_SECONDS, wait))
                    .url();
            urls.add(stage.endpoint() + URI.create(url).getPath());
        }
        return List.of(deployment(stage, workload, application, urls), scaledObject(stage, workload, urls));
    }

    private Manifest deployment(Stage stage, Workload workload, Manifest application, List<String> urls) {
        Manifest worker = application.withApplication("""
                image: %s
                command: [php, artisan, "queue:work", sqs, "--queue=%s", "--sleep=%s"]
                env:
                  - {name: JOB_LOG, value: %s}
                  - {name: AWS_ENDPOINT_URL_SQS, value: "%s"}
                  - {name: AWS_ACCESS_KEY_ID, value: test}
                  - {name: AWS_SECRET_ACCESS_KEY, value: test}
                  - {name: AWS_EC2_METADATA_DISABLED, value: "true"}
                """.formatted(
                        Settings.queueWorkImage(),
                        String.join(",", urls),
                        workload.queues() == 1 ? 0 : sleep,
                        stage.log().path(),
                        stage.endpoint()));
        return Manifest.of("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: %1$s}
                spec:
                  replicas: %2$d
                  selector: {matchLabels: {app: %1$s}}
                  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 25%%}}
                  template: {metadata: {labels: {app: %1$s}}, spec: %3$s}
                """.formatted(workload.name(), workload.warm() ? workload.budget() : 0, worker.podSpec()));
    }

    private Manifest scaledObject(Stage stage, Workload workload, List<String> urls) {
        List<String> names = workload.queueNames();
        return Manifest.of("""
                apiVersion: keda.sh/v1alpha1
                kind: ScaledObject
                metadata: {name: %1$s}
                spec:
                  scaleTargetRef: {name: %1$s}
                  pollingInterval: 1
                  maxReplicaCount: %2$d
                  minReplicaCount: %3$d
                  triggers: %4$s
                  advanced:
                    scalingModifiers: {formula: "%5$s", target: "1"}
                    horizontalPodAutoscalerConfig:
                      behavior: {scaleUp: {policies: [{type: Pods, value: %2$d, periodSeconds: 1}]}}
                """.formatted(
                                workload.name(),
                                workload.budget(),
                                workload.warm() || allAtOnce ? workload.budget() : 0,
                                IntStream.range(0, urls.size())
                                        .mapToObj(n -> trigger(names.get(n), urls.get(n), stage.endpoint()))
                                        .toList(),
                                String.join(" + ", names)))
                .withSpec("idleReplicaCount: " + (allAtOnce ? "0" : "null"));
    }

    @Override
    public Queue queue(Stage stage, Workload workload, int index) {
        return Queue.named(sqsName(stage, workload, workload.queueNames().get(index)));
    }

    @Override
    public String deploymentName(Workload workload) {
        return workload.name();
    }

    @Override
    public void rollOut(Stage stage, Workload workload) {
        Cluster.CLIENT
                .apps()
                .deployments()
                .inNamespace(stage.namespace().name())
                .withName(workload.name())
                .rolling()
                .restart();
    }

    private static String trigger(String name, String url, String endpoint) {
        return """
            {name: %s, type: aws-sqs-queue, metadata: {queueURL: "%s", awsEndpoint: "%s", awsRegion: us-east-1,
              queueLength: "1", awsAccessKeyIDFromEnv: AWS_ACCESS_KEY_ID, awsSecretAccessKeyFromEnv: AWS_SECRET_ACCESS_KEY}}""".formatted(name, url, endpoint);
    }

    private static String sqsName(Stage stage, Workload workload, String queue) {
        return String.join("-", queue, workload.name(), stage.namespace().name());
    }
}
