name: Millrace Timers
description: Functions on a schedule
