<?php

declare(strict_types=1);

namespace QueueWorkers\Bridge;

use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Contracts\Queue\Job as JobContract;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Failed\NullFailedJobProvider;

/** The application's store of failed jobs, which under queue:work the command writes to, not the worker. */
final class FailedJobs
{
    /** The longest that SQS keeps a message. */
    private const REMEMBER_SECONDS = 14 * 86400;

    /** @var Application */
    private $app;

    public function __construct(Application $app)
    {
        $this->app = $app;
        // queue:work also stores the failures of jobs that a job runs on the sync connection.
        $app->make('events')->listen(JobFailed::class, function (JobFailed $event): void {
            if (!$event->job instanceof Job) {
                $this->write($event->connectionName, $event->job, $event->exception);
            }
        });
    }

    /** Returns whether the store now has the job. */
    public function store(Job $job, \Throwable $failure): bool
    {
        if ($job->settings['ownRedrive']) {
            rescue(function () use ($job): void {
                $this->app->make('cache.store')->put(self::key($job), true, self::REMEMBER_SECONDS);
            });
        }
        try {
            // A row written inside a transaction that the job left open would be lost with it.
            Databases::rollBack($this->app);
            $this->write($job->getConnectionName(), $job, $failure);

            return !$this->app->make('queue.failer') instanceof NullFailedJobProvider;
        } catch (\Throwable $e) {
            if ($this->has($job)) {
                return true;
            }
            // A query's exception quotes its bindings, and so the body.
            $cause = $e->getPrevious() ?? $e;
            $this->app->make(ExceptionHandler::class)->report($cause);
            Log::line('cannot store a failed job: ' . Log::printable(get_class($cause) . ' ' . $cause->getCode()));

            return false;
        }
    }

    /** Not every store can find a job by its uuid, and not every cache is shared, so both are asked. */
    public function hasFailedBefore(Job $job): bool
    {
        return $this->has($job) || rescue(function () use ($job): bool {
            return $this->app->make('cache.store')->has(self::key($job));
        }, false);
    }

    private function write(string $connection, JobContract $job, \Throwable $failure): void
    {
        $this->app->make('queue.failer')->log($connection, $job->getQueue(), $job->getRawBody(), $failure);
    }

    private function has(Job $job): bool
    {
        return rescue(function () use ($job): bool {
            $row = $this->app->make('queue.failer')->find($job->uuid());

            return $row !== null && data_get($row, 'id') === $job->uuid();
        }, false, false);
    }

    private static function key(Job $job): string
    {
        return 'queueworkers:failed:' . $job->getJobId();
    }
}
