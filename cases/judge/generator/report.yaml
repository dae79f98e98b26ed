# The words of the water report. Wrenmoor Water, its sites and its figures are invented.
chapters:
  Summary of the year: |
    <p>Wrenmoor Water supplies 412,000 homes and 19,000 businesses between the Harrow hills and the coast. This report
    covers the year to 31 March 2026. It says how the service performed, what went wrong, what we spent and what state
    our assets are in. The inspection record of every site follows the main chapters.</p>
    <p>It was a year of two halves. A dry spring drew the upland reservoirs down to 54 percent by the end of August,
    and we asked customers to use water sparingly. October and November then brought twice the usual rain, which
    refilled them but washed peat and silt into the intakes and tested the treatment works.</p>
    <p>We met seven of the ten commitments that we have made to the regulator. We missed those on interruptions to
    supply, on customer contacts and on the upkeep of service reservoirs. Each is explained in its chapter, with what
    we are doing about it.</p>
    <h2>How to read this report</h2>
    <p>Volumes are in megalitres a day. One megalitre is a million litres, or about what 7,000 people use in a day.
    Money is in the prices of the year. Condition grades run from 1, as new, to 5, at the end of its life.</p>
  Water resources: |
    <p>About two thirds of our water comes from upland reservoirs, a quarter from boreholes in the sandstone and the
    rest from the River Wren. The mix matters: reservoir water reaches most customers by gravity, while every litre
    from a borehole has to be lifted.</p>
    <p>Between April and July, rainfall was 61 percent of the long-term average. We rested the smallest reservoirs
    early and ran the boreholes close to their licences. Demand peaked on 19 July at 246 megalitres, against a yearly
    average of 198. No hosepipe ban was needed.</p>
    <h2>Looking after the catchments</h2>
    <p>Healthy moorland holds water back and releases it clean. With tenant farmers we blocked 38 kilometres of old
    drainage ditches and fenced livestock away from eleven streams. Colour in the raw water below the restored ground
    has begun to level off, though it is too early to call this a trend.</p>
    <p>Our plan for the next 25 years expects 60,000 more homes and drier summers. It closes the gap by cutting waste,
    by metering, and by a new pipeline that will let the wetter west support the east.</p>
  Leakage and the network: |
    <p>Leakage fell by 11 percent during the year, from 41.8 to 37.2 megalitres a day. That is the lowest level we have
    recorded, and it beats our target of 38.5.</p>
    <p>Most of the gain came from 2,600 acoustic sensors, which listen to the mains at night and point our crews to
    the right street. The average time from a leak starting to its repair came down from nineteen days to twelve.
    Calmer pumping and lower pressure at night also spared the older iron mains.</p>
    <h2>Bursts and interruptions</h2>
    <p>We repaired 1,140 burst mains, a third of them in the thaw of the second week of January. The average customer
    was without water for 9 minutes and 40 seconds, against a commitment of five minutes. One burst on the Cotter
    Bridge trunk main accounts for half of that, because the valve that should have isolated it had seized.</p>
  Drinking water quality: |
    <p>Our laboratory ran 96,400 tests on samples from works, storage tanks and customers' taps, and 99.96 percent met
    the legal standards. Most of the failures were for iron, picked up from unlined mains, or for nickel from newly
    fitted kitchen taps.</p>
    <h2>The incident at Saltby</h2>
    <p>On 6 November we issued a boil water notice to 3,200 homes in Saltby, after routine samples showed coliform
    bacteria. Heavy rain had seeped through a worn joint in the roof of the local storage tank. We took the tank out
    of use, flushed the mains and delivered bottled water to schools, care homes and customers who could not collect
    it. The notice was lifted after four days. Local doctors reported no rise in illness.</p>
    <p>The inspectorate found that we had acted promptly, but that the roof should have been tested sooner. We have
    since flood-tested every roof of the same design.</p>
  Customers: |
    <p>The average household bill was £231, or 63 pence a day. Some 21,500 households on low incomes paid a reduced
    tariff, and 34,000 people are on the register for extra help when the supply is cut.</p>
    <p>Written complaints rose by 18 percent, to 2,915. Most of the increase followed the move to a new billing system
    in September, which sent estimated bills to people who had given us a reading. We corrected those bills, and took
    on twenty more advisers through the winter.</p>
    <table><tr><th>Measure</th><th>2023-24</th><th>2024-25</th><th>2025-26</th><th>Target</th></tr>
    <tr><td>Written complaints</td><td>2,390</td><td>2,470</td><td>2,915</td><td>2,300</td></tr>
    <tr><td>Calls answered in a minute</td><td>84%</td><td>86%</td><td>71%</td><td>85%</td></tr>
    <tr><td>Homes with a meter</td><td>58%</td><td>61%</td><td>65%</td><td>64%</td></tr>
    <tr><td>Litres used per person per day</td><td>143</td><td>141</td><td>139</td><td>140</td></tr></table>
    <p><i>Table 1. Customer measures over three years.</i></p>
  Money and investment: |
    <p>Turnover was £128.4 million and running costs were £79.1 million. Electricity and treatment chemicals both cost
    more than we had budgeted. We invested £46.7 million, and borrowing stands at 63 percent of the value of the
    business as the regulator measures it.</p>
    <table><tr><th>Programme</th><th>Spent, £ million</th><th>Planned, £ million</th></tr>
    <tr><td>Mains renewal</td><td>17.9</td><td>18.5</td></tr><tr><td>Treatment works</td><td>12.3</td><td>11.0</td></tr>
    <tr><td>Meters and sensors</td><td>8.1</td><td>8.0</td></tr><tr><td>Dams and storage</td><td>5.2</td><td>7.4</td></tr>
    <tr><td>Catchments</td><td>3.2</td><td>3.0</td></tr></table>
    <p><i>Table 2. Investment against the plan.</i></p>
    <p>We spent less than planned on storage because tanks could not be emptied for repair during the dry months. That
    work has moved into next year.</p>
closing:
  The next ten years: |
    <p>The inspections in this report set the order of our work. Anything that could affect safety or the quality of
    drinking water comes first, then whatever would leave the most people without a supply if it failed.</p>
    <p>We will replace all remaining lead pipes by 2035, beginning with those that serve schools and nurseries. About
    27,000 properties still have one. The work is free to the customer, up to the stop tap in the kitchen.</p>
    <p>The pipeline from west to east goes to public consultation in the autumn. If it is approved, it will carry
    water from 2031, and no town of more than 10,000 people will then depend on a single works.</p>

places: [Alder Cross, Ashcombe, Barrow Edge, Birchover Lane, Blackmere, Bramble Hill, Brockholt, Carrick Moor,
  Cold Harbour, Cotter Bridge, Crowstone, Dapple Heath, Deepdale End, Dunnock Wood, Eastwick, Elmstead Rise, Fallowgate,
  Farthing Down, Foxcote, Gallows Bank, Glaisby, Greystoke Lane, Hagg Beck, Harrow Fell, Hazel Rigg, Highmoor, Ingle Top,
  Juniper Cross, Kestrel Ridge, Kiln Brow, Langthwaite, Lark Rise, Marl Pit, Millbeck, Nether Wren, Newland Gate,
  Oakenshaw, Oxlow, Peewit Hill, Quarry Bank, Ravensgill, Redmire, Sandy Nook, Sedge Fen, Tansy Green, Thornby,
  Upper Wren, Whin Knoll, Yarrow Mill]

events:
  Harrow Fell:
    kind: Reservoir
    text: In June the supervising engineer found a crack four metres long in the spillway at Harrow Fell Reservoir. We
      lowered the water by two metres as a precaution and sealed the crack with resin. Gauges across it have shown no
      movement since.
  Oxlow:
    kind: Treatment Works
    text: We installed 2,400 solar panels at the Oxlow treatment works, on the disused filter beds. They now supply
      about a fifth of the electricity that the site uses.

# In the sentences below, {a|b} is a choice and {3-9} a number in that range.
kinds:
  Reservoir:
    about: It holds {400-980} megalitres behind {an earth embankment|a masonry dam|a rockfill dam} {12-34} metres high,
      and gathers water from {3-19} square kilometres of {moorland|sheep pasture|conifer forest}.
    parts: [embankment, valve tower, draw-off pipework, wave wall, scour valve, inlet channel, footbridge]
    running:
      - The level was lowest in {August|September}, at {41-68} percent, and the reservoir was full again by {December|January}.
      - Seepage at the toe drain {stayed within its usual range|followed the water level closely|rose briefly after the autumn storms}.
      - A survey of the crest showed settlement of {1-4} millimetres, in line with earlier years.
      - We released {2-9} megalitres a day to keep the stream below the dam flowing for {trout|crayfish|the farms downstream}.
      - Algae {bloomed for three weeks in July|were scarce all summer|gave the water an earthy taste in late summer}, and we sampled {weekly|twice a week} until the autumn.
      - Rangers counted {4-38},000 visits by {walkers and anglers|birdwatchers|sailing clubs and school parties}.
  Treatment Works:
    about: It can treat {8-55} megalitres a day by {clarification and sand filtration|flotation and carbon filtration|membrane filtration},
      followed by {chlorine|ultraviolet light and chlorine}.
    parts: [inlet screen, clarifier, filter gallery, chemical store, contact tank, sludge press, control panel]
    running:
      - Output averaged {52-88} percent of capacity, and was highest in {June|July|August}.
      - The works shut itself down {2-7} times when {cloudy water reached the intake|the mains power dipped|a chlorine monitor drifted}, and storage covered each stop.
      - Filters ran for an average of {28-60} hours between washes, {a little longer than|about the same as|rather less than} last year.
      - We sent {120-900} tonnes of pressed sludge to {a brickworks|local farms|a land restoration scheme}.
      - A trial of {a different coagulant|automatic dosing|slower filter starts} cut the use of chemicals by {3-12} percent.
      - Operators rehearsed {a chemical spill|the loss of the control system|a flood of the lower site} with the fire service.
  Pumping Station:
    about: Its {2-5} pumps lift water {25-140} metres to {the villages on the ridge|a hilltop tank|the high part of the town},
      through {2-14} kilometres of {ductile iron|steel|polyethylene} main.
    parts: [duty pump, standby pump, surge vessel, switchgear, standby generator, overhead crane, delivery valve]
    running:
      - The pumps ran for {2-7},{100-900} hours in all, mostly {at night, when power is cheaper|in the morning and evening peaks}.
      - A test put their efficiency at {64-83} percent, {which is close to the maker's figure|so the impellers are due to be recoated}.
      - The generator started on load in {10-12} of its twelve monthly tests.
      - Vibration on the {first|second} pump {rose through the winter until its bearings were changed|stayed well below the alarm level}.
      - Storms cut the power {2-5} times, for {2-9} hours at the longest, and no customer lost pressure.
      - We {slowed the starting ramp|retuned the controller|changed the order of duty} to soften surges in the main.
  Borehole:
    about: It reaches {60-210} metres into the sandstone, and is licensed to yield {2-11} megalitres a day of
      {hard|moderately hard} water that needs {only disinfection|iron removal|blending}.
    parts: [well head, rising main, submersible pump, casing, flow meter, sampling kiosk, dosing line]
    running:
      - The water table fell {2-7} metres over the summer and had {fully|nearly|partly} recovered by March.
      - Nitrate averaged {11-38} milligrams a litre, against a limit of 50, and is {steady|falling slowly|rising slowly}.
      - We drew {55-96} percent of the licensed volume.
      - A camera survey showed {light encrustation|a clean bore|some sand} below {30-55} metres.
      - Advisers visited {3-12} nearby farms about {cover crops|the storage of slurry|the timing of fertiliser}.
      - A step test in {April|October|February} gave much the same yield as when the bore was drilled.
  Water Tower:
    about: It stands {18-41} metres high and stores {9-30} hours of supply for {2-9},{100-900} homes, in a
      {concrete|steel} tank of {one compartment|two compartments}.
    parts: [tank lining, roof membrane, access ladder, overflow, level gauge, air vent, lightning conductor]
    running:
      - The tank was drained, cleaned and disinfected in {April|May|February}, which took {4-12} days.
      - All {48-52} weekly samples were {clear|satisfactory}.
      - Water stayed in the tank for {20-70} hours on average, {so we narrowed the operating band|which keeps it fresh}.
      - Aerials on the roof earned £{4-19},000 in rent.
      - Nesting {swifts|kestrels|jackdaws} delayed outside work until {August|September}.
      - A drone photographed the {legs|underside|parapet}, which saved the cost of scaffolding.
history:
  - The site dates from {1931-1988} and was last refurbished in {2001-2021}.
  - It was built for the old {rural district|borough|joint water} board in {1926-1968}, and enlarged in {1975-1999}.
  - It entered service in {1950-1994}. Much of the original equipment {is still in use|has since been renewed}.
findings:
  1: [is as good as new, was renewed recently and has no defects, passed every test]
  2: [is sound and shows only light wear, works well but needs repainting, has minor staining that we will watch]
  3: [is worn and should be overhauled within five years, has patches of corrosion, 'works, though spare parts are getting scarce']
  4: [is in poor condition and is now checked monthly, has been patched twice and needs renewal, failed its first test and was repaired for the time being]
remarks:
  - The inspector compared it with photographs from {2018-2023}.
  - '{Two|Three|Four} small jobs from the last visit had been completed.'
  - Its maintenance log was {complete|missing two entries|up to date}.
  - It has an estimated {6-30} years of service left.
  - Reaching it safely takes {a crew of three|a mobile platform|a planned shutdown}.
  - A failure here would be noticed {within minutes by the control room|only at the weekly visit}.
  - A specialist last examined it in {2019-2025}.
grounds:
  - The boundary fence {is intact|was mended after a tree fell on it|needs new posts along the lane}.
  - The access track {is in fair order|floods after heavy rain|was resurfaced in the spring}.
  - Alarms on the doors and hatches {all reached the control room when tested|were replaced with wireless ones}.
  - Staff reported {2-6} near misses, mostly {slips on wet steps|to do with reversing vehicles|to do with lifting}, and nobody was hurt.
  - The grass is now cut {once|twice} a year, and a survey found {14-46} kinds of wild flower.
  - We treated a patch of {knotweed|balsam|giant hogweed} by the {gate|ditch|north wall}.
  - Neighbours were told in advance about {night work|heavy lorries|the closure of the footpath}.
