<?php

declare(strict_types=1);

namespace App\Providers;

use App\Events\OrderPlaced;
use App\Listeners\ReserveStock;
use App\Trace;
use Illuminate\Cache\RateLimiting\Limit;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Database\Events\TransactionBeginning;
use Illuminate\Mail\Events\MessageSent;
use Illuminate\Support\Facades\Event;
use Illuminate\Support\Facades\RateLimiter;
use Illuminate\Support\ServiceProvider;
use RuntimeException;

final class AppServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if (getenv('APP_BOOT_ERROR')) {
            throw new RuntimeException(getenv('APP_BOOT_ERROR'));
        }

        // A benchmark times the queue's machinery, not SQLite and the trace.
        if (getenv('JOB_LOG')) {
            config(['cache.default' => 'array']);

            return;
        }

        // SQLite fails a transaction that reads and then finds another writer, but lets one that writes first wait.
        Event::listen(function (TransactionBeginning $event): void {
            $event->connection->getPdo()->exec('PRAGMA user_version = 1');
        });

        RateLimiter::for('daily', fn (): Limit => Limit::perDay(1));
        Event::listen(OrderPlaced::class, ReserveStock::class);
        Event::listen(fn (MessageSent $sent) => Trace::record('mail', 0, $sent->message->getSubject()));
        Event::listen('Illuminate\Queue\Events\*', fn (string $name, array $events) => self::trace($events[0]));
    }

    private static function trace(object $event): void
    {
        $name = class_basename($event);
        $job = $event->job ?? null;
        if ($job instanceof Job) {
            $cause = isset($event->exception) ? ' ' . class_basename($event->exception) : '';
            Trace::record($job->resolveName(), $job->attempts(), $name . $cause);
            if ($name === 'JobPopped' && $job->resolveName() === 'spoiled') {
                throw new RuntimeException('the listener threw');
            }
        } elseif (is_object($job) && method_exists($job, 'displayName')) {
            Trace::record($job->displayName(), 0, $name);
        }
    }
}
