select * from chosen
where ($day_from is null or day >= $day_from) and ($day_to is null or day <= $day_to)
