<?php

declare(strict_types=1);

namespace QueueWorkers\Bridge;

use Illuminate\Contracts\Foundation\Application;
use Illuminate\Queue\Events\JobExceptionOccurred;
use Illuminate\Queue\Events\WorkerStopping;
use Illuminate\Queue\Worker as LaravelWorker;
use Illuminate\Queue\WorkerOptions;

/**
 * Laravel's own daemon loop, fed by the runtime. It overrides only methods that are the same from Laravel 8 to 13.
 * A delivery costs no attempt until it is answered with TAKEN, so the process is free to stop at any time before.
 */
final class Worker extends LaravelWorker
{
    private const NAME = 'default';

    /** How long a job has to hear Laravel's alarm before its process is killed. */
    private const KILL_AFTER_SECONDS = 3;

    /** How long what the cache said of pauses and restarts is believed. */
    private const FRESH_SECONDS = 0.05;

    /** @var Application */
    private $app;

    /** @var Link */
    private $link;

    /** @var Slot */
    private $slot;

    /** @var Outcomes */
    private $outcomes;

    /** @var array<string, array<string, mixed>> by friendly name */
    private $queues;

    /** @var array<string, mixed>|null */
    private $delivery;

    /** @var Job|null */
    private $job;

    /** @var list<string>|null the queues that must wait; null until the runtime has been told */
    private $waiting;

    /** @var list<string> */
    private $pausedByCommand = [];

    /** @var float */
    private $checkedAt = 0.0;

    /** @var mixed */
    private $restartSeen;

    /** @param array<string, mixed> $settings */
    public static function work(Application $app, array $settings, Link $link, Slot $slot): void
    {
        $stock = $app->make('queue.worker');
        $worker = new self(
            $stock->manager,
            $stock->events,
            $stock->exceptions,
            $stock->isDownForMaintenance,
            $stock->resetScope ?? null
        );
        $app->instance('queue.worker', $worker);
        $worker->app = $app;
        $worker->link = $link;
        $worker->slot = $slot;
        $worker->outcomes = new Outcomes($app, $link, $slot);
        $worker->queues = array_column($settings['queues'], null, 'name');
        $worker->setName(self::NAME)->setCache($app->make('cache.store'));
        $worker->serve($settings['laravel']);
    }

    /** All waiting is done on the link, where a job can end it. */
    public function sleep($seconds): void
    {
    }

    /** Waits for a delivery first, so that Laravel's checks are made just before the job and not seconds earlier. */
    protected function daemonShouldRun(WorkerOptions $options, $connectionName, $queue): bool
    {
        if ($this->waiting === null) {
            $this->announce(!($this->isDownForMaintenance)(), $connectionName);
            $this->slot->set([]);
        }
        $this->delivery = $this->awaitDelivery();
        if (Slot::now() - $this->checkedAt > self::FRESH_SECONDS && $this->queueShouldRestart($this->restartSeen)) {
            $this->shouldQuit = true;
        }
        if ($this->shouldQuit) {
            return false;
        }
        $running = parent::daemonShouldRun($options, $connectionName, $queue);
        $this->announce($running, $connectionName);
        if ($this->delivery === null) {
            return $running;
        }
        if ($this->delivery['task'] === 'RUN' && in_array($this->delivery['queue'], $this->waiting, true)) {
            $this->link->send('DECLINED');

            return false;
        }

        return true;
    }

    /** Laravel reports a JobPopped listener's exception and drops the job, which would then never be answered. */
    protected function getNextJob($connection, $queue): ?Job
    {
        return parent::getNextJob($connection, $queue) ?? $this->job;
    }

    protected function runJob($job, $connectionName, WorkerOptions $options): void
    {
        if ($job->delivery['task'] === 'TIME_OUT') {
            $this->timeOut();
        } else {
            parent::runJob($job, $connectionName, $options);
        }
        $this->resetTimeoutHandler();
        $this->job = null;
        $this->outcomes->conclude($job, $this->calculateBackoff($job, $options));
    }

    /** @param array<string, mixed> $settings */
    private function serve(array $settings): void
    {
        $options = new WorkerOptions(self::NAME);
        // Before Laravel 12, a limit of 0 is always exceeded.
        $options->memory = (int) ceil($settings['memoryLimitBytes'] / 1048576) ?: PHP_INT_MAX;
        $options->maxJobs = $settings['maxJobs'];
        $connection = $settings['connection'];
        self::popUsing(self::NAME, function () use ($connection, $options): ?Job {
            return $this->job = $this->delivery === null ? null : $this->take($this->delivery, $connection, $options);
        });
        $this->events->listen(JobExceptionOccurred::class, static function (JobExceptionOccurred $event): void {
            if ($event->job instanceof Job) {
                $event->job->error = Log::describe($event->exception);
            }
        });
        // Only the alarm stops a worker in mid-job, and this is the last thing it does before the process kills itself.
        $this->events->listen(WorkerStopping::class, function () use ($options): void {
            if ($this->job !== null) {
                [$job, $this->job] = [$this->job, null];
                $job->timedOut((int) $this->timeoutForJob($job, $options));
                $this->outcomes->conclude($job, $this->calculateBackoff($job, $options));
            }
        });
        $this->restartSeen = $this->getTimestampOfLastQueueRestart();
        $this->daemon($connection, implode(',', array_keys($this->queues)), $options);
    }

    /** @return array<string, mixed>|null */
    private function awaitDelivery(): ?array
    {
        if ($this->delivery === null || !$this->link->await(1)) {
            Databases::disconnect($this->app);
            if ($this->shouldQuit || !$this->link->await($this->waiting === [] ? 3 : 1)) {
                return null;
            }
        }
        $delivery = $this->link->receive();
        $this->shouldQuit = $this->shouldQuit || $delivery === null;

        return $delivery;
    }

    /** Repeated while any queue waits, since another process may have told the runtime otherwise. */
    private function announce(bool $running, string $connection): void
    {
        $names = array_column($this->queues, 'name');
        if (Slot::now() - $this->checkedAt > self::FRESH_SECONDS) {
            $this->pausedByCommand = $this->pausedAmong($names, $connection);
            $this->checkedAt = Slot::now();
            if (method_exists($this, 'raisePausedQueueEvents')) {
                $this->raisePausedQueueEvents($connection, $this->pausedByCommand);
            }
        }
        $waiting = $running ? $this->pausedByCommand : $names;
        if ($waiting !== [] || $this->waiting !== [] || $this->delivery === null) {
            $this->link->send('READY', ['paused' => $waiting]);
        }
        $this->waiting = $waiting;
    }

    /**
     * @param list<string> $names
     * @return list<string>
     */
    private function pausedAmong(array $names, string $connection): array
    {
        if (method_exists($this, 'getPausedQueues')) {
            return array_values($this->getPausedQueues($connection, $names));
        }

        return array_values(array_filter($names, function (string $name) use ($connection): bool {
            return method_exists($this, 'queuePaused') && $this->queuePaused($connection, $name);
        }));
    }

    /** @param array<string, mixed> $delivery */
    private function take(array $delivery, string $connection, WorkerOptions $options): ?Job
    {
        $queue = $this->queues[$delivery['queue']];
        $options->timeout = $queue['timeoutSeconds'];
        $options->maxTries = $queue['tries'];
        $options->backoff = implode(',', $queue['backoffSeconds']);
        $this->link->send('TAKEN');
        $job = new Job($this->app, $this->slot, $connection, $queue, $delivery);
        $job->watch($options->timeout + self::KILL_AFTER_SECONDS);
        if (!$this->outcomes->admit($job)) {
            return null;
        }
        $timeout = max(0, min((int) $this->timeoutForJob($job, $options), PHP_INT_MAX - self::KILL_AFTER_SECONDS));
        $tries = $job->retryUntil() ? 0 : (int) ($job->maxTries() ?? $options->maxTries);
        if ($timeout !== $options->timeout || $tries !== $options->maxTries) {
            $this->link->send('LIMITS', ['seconds' => $timeout, 'tries' => $tries]);
        }
        $job->watch($timeout > 0 ? $timeout + self::KILL_AFTER_SECONDS : PHP_INT_MAX);

        return $job;
    }

    /** Does for a job whose process had to be killed what Laravel's alarm would have done. */
    private function timeOut(): void
    {
        try {
            pcntl_signal_get_handler(SIGALRM)();
        } catch (\Throwable $e) {
            $this->exceptions->report($e);
        }
    }
}
